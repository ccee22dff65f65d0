package cli

import (
	"errors"
	"time"

	"github.com/prometheus/common/model"
)

// span is a flag's duration that may have days, weeks and years.
type span time.Duration

func (s *span) Set(text string) error {
	parsed, err := model.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("it must be a length of time, such as 90m, 12h, 7d, 2w or 1y")
	}
	*s = span(parsed)
	return nil
}

func (s *span) String() string { return model.Duration(*s).String() }

func (*span) Type() string { return "duration" }
