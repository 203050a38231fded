package config

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// parseYAML reads Goose's file, the only one in YAML.
func (s *source) parseYAML(text []byte) Config {
	var file struct {
		Extensions map[string]any `yaml:"extensions"`
	}
	err := yaml.Unmarshal(text, &file)
	if _, quotesValues := errors.AsType[*yaml.TypeError](err); quotesValues {
		err = errors.New("extensions must be a mapping with each name in it once")
	}
	if err != nil {
		return Config{Problems: []error{fmt.Errorf("%s: %w", s.path, err)}}
	}
	if s.client == unknown {
		s.client = goose
	}
	return s.parseTables(file.Extensions)
}
