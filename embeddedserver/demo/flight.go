package demo

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/embeddedserver/memory"
	"github.com/mcpview/mcpview/embeddedserver/stream"
)

const (
	secondsPerStep = 10
	burstAltitude  = 33_000.0
	// firstStep skips the dull part of the climb.
	firstStep      = 372
	trackRows      = 40
	stepsPerPacket = 3
	packetsKept    = 3
)

// flight climbs, bursts, lands and is launched again.
type flight struct {
	*memory.Store
	log *stream.Stream

	step, launched  int
	altitude, climb float64
	falling         bool
	track           []string
}

type status struct {
	Flight   string  `json:"flight"`
	Phase    string  `json:"phase"`
	Elapsed  string  `json:"elapsed"`
	Altitude int     `json:"altitude_m"`
	Climb    float64 `json:"climb_m_s"`
	Position struct {
		Latitude  float64 `json:"lat"`
		Longitude float64 `json:"lon"`
	} `json:"position"`
	Air     air      `json:"air"`
	Heater  bool     `json:"heater_on"`
	Sensors []string `json:"sensors"`
	Landing *string  `json:"landing_site"`
}

// launch plays the flight's start, so that the log and the track have a past.
func (f *flight) launch() error {
	for f.step < firstStep {
		f.advance()
	}
	schema, err := samples.ReadFile("samples/status.schema.json")
	return errors.Join(err, f.setStatus(schema), f.publish())
}

func (f *flight) advance() {
	f.step++
	if f.falling {
		f.climb = -5 * math.Sqrt(airAt(0).Pressure/airAt(f.altitude).Pressure)
	} else {
		f.climb = 5 + 0.5*math.Sin(float64(f.step)/3)
	}
	f.altitude = max(0, f.altitude+f.climb*secondsPerStep)
	now := f.status()
	f.track = append(f.track[max(0, len(f.track)-trackRows+1):], fmt.Sprintf("%s,%d,%.1f,%.1f,%.4f,%.4f\n",
		now.Elapsed, now.Altitude, now.Climb, now.Air.Pressure, now.Position.Latitude, now.Position.Longitude))

	switch {
	case !f.falling && f.altitude >= burstAltitude:
		f.falling = true
		f.note("WARN", "burst at %d m, parachute open", now.Altitude)
	case f.falling && f.altitude == 0:
		f.note("INFO", "landed; launching again")
		f.falling, f.launched = false, f.step
	case f.step < firstStep-12: // the log starts shortly before the demo does
	case f.step%7 == 0:
		f.note("WARN", "battery cold, heater=%t outside=%.1fC", now.Heater, now.Air.Temperature)
	case f.step%stepsPerPacket == 0:
		f.note("INFO", "radio sent packet=%d bytes=48", f.step/stepsPerPacket)
	default:
		f.note("INFO", "gps fix altitude=%dm climb=%.1fm/s", now.Altitude, now.Climb)
	}
}

func (f *flight) note(level, format string, args ...any) {
	fmt.Fprintf(f.log, "%s %-5s %s\n", f.clock(), level, fmt.Sprintf(format, args...))
}

func (f *flight) clock() string {
	seconds := (f.step - f.launched) * secondsPerStep
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func (f *flight) status() status {
	s := status{
		Flight: "Skylark 7", Phase: "ascent", Elapsed: f.clock(), Altitude: int(f.altitude), Climb: round(f.climb, 1),
		Air: airAt(f.altitude), Sensors: []string{"gps", "camera"},
	}
	if f.falling {
		s.Phase = "descent"
	}
	drift := float64(f.step - f.launched)
	s.Position.Latitude, s.Position.Longitude = round(64.1+drift/9000, 4), round(18.4+drift/800, 4)
	s.Heater = s.Air.Temperature < -30
	return s
}

func (f *flight) setStatus(schema jsontext.Value) error {
	data, err := json.Marshal(f.status(), jsontext.WithIndent("  "))
	return errors.Join(err, f.Set(memory.Item{
		Namespace: "balloon", Key: "status.json", Data: append(data, '\n'), Schema: schema,
		Description: "Press d for a diff, t for tokens", Tags: []string{"telemetry", "live"},
	}))
}

// publish stores the present moment. Radio packets come on one step and go on the next.
func (f *flight) publish() error {
	errs := []error{f.setStatus(nil), f.Set(memory.Item{
		Namespace: "balloon", Key: "track.csv", MIMEType: "text/csv", Description: "The latest positions, as a table",
		Data: []byte("elapsed,altitude_m,climb_m_s,pressure_hpa,lat,lon\n" + strings.Join(f.track, "")),
	})}
	packet := f.step / stepsPerPacket
	key := func(n int) string { return fmt.Sprintf("packet-%d.bin", n) }
	switch f.step % stepsPerPacket {
	case 0:
		frame := fmt.Appendf([]byte{0xaa, 0xaa, 0x2d, 0xd4, 0, byte(packet)}, "SKYLARK7,%s,%05d,%-18s", f.clock(),
			int(f.altitude), f.status().Phase)
		errs = append(errs, f.Set(memory.Item{
			Namespace: "radio", Key: key(packet), Data: frame, Description: "A radio packet; these come and go",
		}))
	case stepsPerPacket - 1:
		f.Delete("radio", key(packet-packetsKept+1))
	}
	return errors.Join(errs...)
}

func round(value float64, digits int) float64 {
	scale := math.Pow10(digits)
	return math.Round(value*scale) / scale
}
