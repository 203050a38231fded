package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// horizon paints a sunrise over the curve of the Earth, with the balloon above it.
func horizon() ([]byte, error) {
	const width, height, earthRadius, skyline = 320, 180, 620.0, 128.0
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for row := range height {
		for column := range width {
			x, y := float64(column), float64(row)
			above := math.Hypot(x-width/2, y-skyline-earthRadius) - earthRadius
			fromSun := math.Hypot((x-226)/1.6, y-skyline)
			sky := rgb{7, 9, 28}.toward(rgb{40, 104, 214}, fade(above, 26)).toward(rgb{190, 226, 255}, fade(above, 4))
			if above > 45 && (column*column*31+row*row*57+column*row*13)%421 == 0 {
				sky = rgb{225, 230, 255}
			}
			clouds := math.Sin(x/23+2*math.Sin(above/5)) * math.Sin(above/2.6+x/41)
			ground := rgb{10, 36, 82}.toward(rgb{200, 216, 240}, 0.4*clouds).toward(rgb{120, 176, 240}, fade(-above, 9))
			pixel := sky.toward(ground, 0.5-above).toward(rgb{255, 168, 80}, fade(fromSun, 22))
			pixel = pixel.toward(rgb{255, 252, 235}, 2.5*fade(fromSun, 4))

			if column == 84 && row > 60 && row < 92 {
				pixel = pixel.toward(rgb{210, 210, 220}, 0.7)
			}
			if math.Abs(x-84) <= 3 && math.Abs(y-94) <= 2 {
				pixel = rgb{250, 120, 50}
			}
			skin := rgb{120, 128, 165}.toward(rgb{255, 244, 228}, 1-math.Hypot(x-93, y-48)/30)
			pixel = pixel.toward(skin, 19-math.Hypot(x-84, (y-44)/1.12))
			picture.SetRGBA(column, row, color.RGBA{uint8(pixel[0]), uint8(pixel[1]), uint8(pixel[2]), 255})
		}
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

type rgb [3]float64

// toward mixes in a share of another colour, from 0 to 1.
func (c rgb) toward(other rgb, share float64) rgb {
	share = min(max(share, 0), 1)
	return rgb{c[0] + (other[0]-c[0])*share, c[1] + (other[1]-c[1])*share, c[2] + (other[2]-c[2])*share}
}

func fade(distance, reach float64) float64 { return math.Exp(-distance / reach) }
