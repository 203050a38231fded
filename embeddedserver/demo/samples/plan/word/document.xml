<?xml version="1.0" encoding="UTF-8"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:body>
    <w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>Flight plan: Skylark 7</w:t></w:r></w:p>
    <w:p><w:r><w:t>The balloon carries a camera to 33 km, to photograph the sunrise.</w:t></w:r></w:p>
    <w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:r><w:t>Timeline</w:t></w:r></w:p>
    <w:tbl>
      <w:tr>
        <w:tc><w:p><w:r><w:t>Time</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Altitude</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Event</w:t></w:r></w:p></w:tc>
      </w:tr>
      <w:tr>
        <w:tc><w:p><w:r><w:t>00:00</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>0 km</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Launch</w:t></w:r></w:p></w:tc>
      </w:tr>
      <w:tr>
        <w:tc><w:p><w:r><w:t>00:25</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>7 km</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Heater comes on</w:t></w:r></w:p></w:tc>
      </w:tr>
      <w:tr>
        <w:tc><w:p><w:r><w:t>00:37</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>11 km</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Tropopause, at -56 °C</w:t></w:r></w:p></w:tc>
      </w:tr>
      <w:tr>
        <w:tc><w:p><w:r><w:t>01:50</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>33 km</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Burst; parachute opens</w:t></w:r></w:p></w:tc>
      </w:tr>
      <w:tr>
        <w:tc><w:p><w:r><w:t>02:40</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>0 km</w:t></w:r></w:p></w:tc>
        <w:tc><w:p><w:r><w:t>Landing</w:t></w:r></w:p></w:tc>
      </w:tr>
    </w:tbl>
    <w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:r><w:t>Go or no go</w:t></w:r></w:p>
    <w:p><w:r><w:t>Launch only if the wind on the ground is below 6 m/s.</w:t></w:r></w:p>
    <w:p><w:r><w:t>Wait if the predicted landing is within 5 km of a town or a lake.</w:t></w:r></w:p>
    <w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:r><w:t>Recovery</w:t></w:r></w:p>
    <w:p><w:r><w:t>Follow the radio on 434.65 MHz. The battery lasts nine hours.</w:t></w:r></w:p>
  </w:body>
</w:document>
