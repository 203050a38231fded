package demo

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
)

const wordType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

// flightPlan is a Word document. Its parts are kept unpacked, so that they can be edited as text.
func flightPlan() ([]byte, error) {
	parts, err := fs.Sub(samples, "samples/plan")
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err = errors.Join(archive.AddFS(parts), archive.Close())
	return packed.Bytes(), err
}
