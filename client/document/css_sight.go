package document

import (
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

// affectsSight has the properties that sight.with reads.
var affectsSight = setOf(`display visibility content-visibility opacity filter font-size font color background
	background-color background-image -webkit-text-fill-color width height max-width max-height overflow overflow-x
	overflow-y position left right top bottom margin-left margin-top text-indent clip clip-path transform scale
	animation animation-name transition`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (d declaration) shows() bool {
	return d.property == "display" && d.value != "none" || d.property == "visibility" && d.value == "visible" ||
		d.property == "opacity" && !isFaint(d.value) || d.property == "transition" ||
		strings.HasPrefix(d.property, "animation")
}

// sight is what decides whether an element's text is seen. Its children start from it.
type sight struct {
	// removed says how the element is hidden, if no child can undo that.
	removed         string
	invisible, tiny bool
	ink, paper      colour
}

// colour is opaque, transparent, or else not known.
type colour struct {
	color.RGBA
	known bool
}

// hiddenBy says how the text is hidden, or is "".
func (s sight) hiddenBy() string {
	switch {
	case s.removed != "":
		return s.removed
	case s.invisible:
		return "visibility: hidden"
	case s.tiny:
		return "too small to read"
	case s.ink.known && s.ink.A == 0:
		return "transparent"
	case s.ink.known && s.paper.known && looksSame(s.ink.RGBA, s.paper.RGBA):
		return sameColour
	}
	return ""
}

const sameColour = "the colour of its background"

func looksSame(a, b color.RGBA) bool {
	near := func(x, y uint8) bool { return max(x, y)-min(x, y) <= 20 }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}

// with gives the sight of a child that has some declarations, of which the later ones win.
func (s sight) with(declarations []declaration) sight {
	if len(declarations) == 0 || s.removed != "" {
		return s
	}
	own := make(map[string]string, 8)
	for _, d := range declarations {
		own[d.property] = d.value
		switch d.property {
		case "visibility":
			s.invisible = d.value == "hidden" || d.value == "collapse"
		case "font-size", "font":
			size, _, _ := strings.Cut(d.value, "/")
			size, _, _ = strings.Cut(size, " ")
			if length, ok := pixels(size); ok && (d.property == "font-size" || length < 100) {
				isRelative := strings.HasSuffix(size, "%") ||
					strings.HasSuffix(size, "em") && !strings.HasSuffix(size, "rem")
				s.tiny = length < 3 || s.tiny && isRelative
			}
		case "color", "-webkit-text-fill-color":
			if d.value != "inherit" {
				s.ink = parseColour(d.value)
			}
		case "background", "background-color", "background-image":
			if paper := parseColour(d.value); d.value != "none" && (!paper.known || paper.A > 0) {
				s.paper = paper
			}
		}
	}
	s.removed = removedBy(own)
	return s
}

// removedBy says how an element's own properties hide all that is in it, or is "".
func removedBy(own map[string]string) string {
	atMost := func(limit float64, properties ...string) bool {
		for _, property := range properties {
			if length, ok := pixels(own[property]); ok && length <= limit {
				return true
			}
		}
		return false
	}
	const farAway = 999
	clips := strings.Contains(own["overflow"]+own["overflow-x"]+own["overflow-y"], "hidden") ||
		own["overflow"] == "clip"
	isPlaced := own["position"] != "" && own["position"] != "static"
	left, _ := pixels(own["left"])
	shift, _ := pixels(firstArgument(own["transform"], "translate"))
	inset, _ := pixels(firstArgument(own["clip-path"], "inset"))
	switch {
	case own["display"] == "none":
		return "display: none"
	case own["content-visibility"] == "hidden":
		return "content-visibility: hidden"
	case isFaint(own["opacity"]), isFaint(firstArgument(own["filter"], "opacity")):
		return "transparent"
	case clips && atMost(1, "width", "height", "max-width", "max-height"),
		isFaint(own["scale"]), isFaint(firstArgument(own["transform"], "scale")):
		return "zero size"
	case isPlaced && (atMost(-farAway, "left", "right", "top", "bottom") || left >= 5*farAway),
		atMost(-farAway, "text-indent", "margin-left", "margin-top"), shift <= -farAway:
		return "off screen"
	case strings.HasPrefix(own["clip"], "rect") && strings.Trim(own["clip"], "rect(01px, )") == "" &&
		!strings.Contains(own["clip"], "10"),
		inset >= fontPixels/2 && strings.Contains(own["clip-path"], "%"),
		isFaint(firstArgument(own["clip-path"], "circle")):
		return "clipped away"
	}
	return ""
}

// firstArgument gives "0" for "scaleX(0)" and the function "scale".
func firstArgument(value, function string) string {
	_, call, _ := strings.Cut(value, function)
	_, arguments, _ := strings.Cut(call, "(")
	return arguments[:max(strings.IndexAny(arguments, ", )"), 0)]
}

// isFaint reports whether a fraction or a percentage is next to nothing.
func isFaint(value string) bool {
	if value == "" {
		return false
	}
	number, isPercent := strings.CutSuffix(value, "%")
	fraction, err := strconv.ParseFloat(number, 64)
	return err == nil && (fraction <= 0.05 || isPercent && fraction <= 5)
}

const fontPixels = 16

// pixelsPerUnit takes a percentage to be of the font's size.
var pixelsPerUnit = map[string]float64{
	"": 1, "px": 1, "pt": 4.0 / 3, "em": fontPixels, "rem": fontPixels, "%": fontPixels / 100.0,
	"vw": 12, "vh": 10, "in": 96, "cm": 38, "mm": 3.8,
}

func pixels(value string) (length float64, ok bool) {
	number := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	if number == "" {
		return 0, false
	}
	length, err := strconv.ParseFloat(number, 64)
	scale, known := pixelsPerUnit[value[len(number):]]
	return length * scale, err == nil && known
}

func parseColour(value string) colour {
	if named, found := colornames.Map[value]; found || value == "transparent" {
		return colour{named, true}
	}
	if digits, isHex := strings.CutPrefix(value, "#"); isHex {
		return parseHexColour(digits)
	}
	function, inside, _ := strings.Cut(value, "(")
	arguments := strings.FieldsFunc(inside, func(r rune) bool { return strings.ContainsRune(", /)", r) })
	isRGB, isHSL := strings.HasPrefix(function, "rgb"), strings.HasPrefix(function, "hsl")
	switch {
	case !isRGB && !isHSL || len(arguments) < 3:
		return colour{}
	case len(arguments) == 4 && isFaint(arguments[3]):
		return colour{known: true}
	case len(arguments) == 4 && arguments[3] != "1":
		return colour{}
	case isHSL && (arguments[1] == "0%" || arguments[2] == "100%"): // a grey
		arguments = []string{arguments[2], arguments[2], arguments[2]}
	case isHSL:
		return colour{}
	}
	var channels [3]uint8
	for i := range channels {
		number, isPercent := strings.CutSuffix(arguments[i], "%")
		level, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return colour{}
		}
		if isPercent {
			level *= 2.55
		}
		channels[i] = uint8(min(max(level, 0), 255))
	}
	return colour{color.RGBA{channels[0], channels[1], channels[2], 255}, true}
}

func parseHexColour(digits string) colour {
	if len(digits) <= 4 {
		var doubled []rune
		for _, digit := range digits {
			doubled = append(doubled, digit, digit)
		}
		digits = string(doubled)
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	n, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		return colour{}
	}
	if alpha := uint8(n); alpha < 255 {
		return colour{known: alpha <= 12}
	}
	return colour{color.RGBA{uint8(n >> 24), uint8(n >> 16), uint8(n >> 8), 255}, true}
}
