package cli

import (
	"errors"
	"time"

	"github.com/prometheus/common/model"
)

// durationFlag is a flag's duration that may have days, weeks and years.
type durationFlag time.Duration

func (s *durationFlag) Set(text string) error {
	parsed, err := model.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("it must be a length of time, such as 90m, 12h, 7d, 2w or 1y")
	}
	*s = durationFlag(parsed)
	return nil
}

func (s *durationFlag) String() string { return model.Duration(*s).String() }

func (*durationFlag) Type() string { return "duration" }
