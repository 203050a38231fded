package demo

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

const (
	atmospherePrefix = "mcp://atmosphere/"
	highestAltitude  = 47_000
)

// atmosphere is a provider with a template and no listed resources.
type atmosphere struct{}

type air struct {
	Temperature float64 `json:"temperature_c"`
	Pressure    float64 `json:"pressure_hpa"`
}

func (atmosphere) Prefixes() []string { return []string{atmospherePrefix} }

func (atmosphere) List(context.Context, string) ([]resource.Resource, string, error) {
	return nil, "", nil
}

func (atmosphere) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	metres, err := strconv.ParseUint(strings.TrimPrefix(uri, atmospherePrefix), 10, 32)
	if err != nil || metres > highestAltitude {
		return embeddedserver.Content{},
			embeddedserver.NotFound("give an altitude from 0 to %d metres", highestAltitude)
	}
	data, err := json.Marshal(airAt(float64(metres)), jsontext.WithIndent("  "))
	return embeddedserver.Content{Data: append(data, '\n'), MIMEType: "application/json"}, err
}

func (atmosphere) Templates() []resource.Template {
	return []resource.Template{{
		URITemplate: atmospherePrefix + "{metres}", Name: "Standard atmosphere", MIMEType: "application/json",
		Description: "The temperature and pressure at an altitude of up to 47,000 metres.",
	}}
}

func (atmosphere) Complete(_ context.Context, request resource.Completion) ([]string, error) {
	return embeddedserver.StartingWith(request.Value, []string{"0", "8849", "11000", "20000", "33000"}), nil
}

// airAt follows the International Standard Atmosphere, layer by layer.
func airAt(metres float64) air {
	const gravityOverGasConstant = 0.034163 // kelvin per metre
	kelvin, pressure, base := 288.15, 1013.25, 0.0
	layers := []struct{ top, lapse float64 }{{11_000, -0.0065}, {20_000, 0}, {32_000, 0.001}, {highestAltitude, 0.0028}}
	for _, layer := range layers {
		rise := max(0, min(metres, layer.top)-base)
		if layer.lapse == 0 {
			pressure *= math.Exp(-gravityOverGasConstant * rise / kelvin)
		} else {
			pressure *= math.Pow(1+layer.lapse*rise/kelvin, -gravityOverGasConstant/layer.lapse)
		}
		kelvin, base = kelvin+layer.lapse*rise, layer.top
	}
	return air{Temperature: round(kelvin-273.15, 1), Pressure: round(pressure, 1)}
}
