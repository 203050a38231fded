# The payload's transmitter.
callsign: SKYLARK7
frequency_mhz: 434.65
power_mw: 10

packet:
  every: 30s
  sync_word: 0x2DD4
  fields: [elapsed, altitude, phase]

heater:
  enabled: true
  below_celsius: -30  # the battery fades in the cold
