package views

import (
	"encoding/binary"
	"image"
	"strings"
)

// orientation is EXIF's number, from 1 to 8, for how a camera was held. Any other is upright.
type orientation uint16

// orientationOf reads it from a JPEG file's EXIF segment.
func orientationOf(data string) orientation {
	const application1, startOfScan = 0xe1, 0xda
	rest, isJPEG := strings.CutPrefix(data, "\xff\xd8")
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan {
		end := min(max(2+int(rest[2])<<8+int(rest[3]), 4), len(rest))
		if tiff, isEXIF := strings.CutPrefix(rest[4:end], "Exif\x00\x00"); isEXIF && rest[1] == application1 {
			return orientationInTIFF([]byte(tiff))
		}
		rest = rest[end:]
	}
	return 0
}

func orientationInTIFF(tiff []byte) orientation {
	const headerSize, entrySize, orientationTag = 8, 12, 0x0112
	if len(tiff) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff)-2)):]
	count, entries := int(order.Uint16(directory)), directory[2:]
	for i := range min(count, len(entries)/entrySize) {
		if entry := entries[i*entrySize:]; order.Uint16(entry) == orientationTag {
			return orientation(order.Uint16(entry[8:]))
		}
	}
	return 0
}

func (o orientation) transposes() bool { return o >= 5 && o <= 8 }

// apply returns the picture upright.
func (o orientation) apply(picture image.Image) image.Image {
	if o < 2 || o > 8 {
		return picture
	}
	bounds, size := picture.Bounds(), picture.Bounds().Size()
	if o.transposes() {
		size.X, size.Y = size.Y, size.X
	}
	upright := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			from := image.Pt(x, y)
			if o == 2 || o == 3 || o == 6 || o == 7 {
				from.X = size.X - 1 - x
			}
			if o == 3 || o == 4 || o == 7 || o == 8 {
				from.Y = size.Y - 1 - y
			}
			if o.transposes() {
				from.X, from.Y = from.Y, from.X
			}
			upright.Set(x, y, picture.At(bounds.Min.X+from.X, bounds.Min.Y+from.Y))
		}
	}
	return upright
}
