package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"gutcheck/probe"
)

// Count is a flag value for a whole number that is not negative.
func Count(to *int) pflag.Value { return count{to} }

type count struct{ to *int }

func (count) Type() string     { return "int" }
func (c count) String() string { return strconv.Itoa(*c.to) }

func (c count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("give a whole number, 0 or more")
	}
	*c.to = n
	return nil
}

// Seconds is a flag value for a time: a number of seconds, or a duration such as "2m".
func Seconds(to *time.Duration) pflag.Value { return seconds{to} }

type seconds struct{ to *time.Duration }

func (seconds) Type() string     { return "seconds" }
func (s seconds) String() string { return strconv.FormatFloat(s.to.Seconds(), 'f', -1, 64) }

func (s seconds) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return errors.New("give a number of seconds, or a time such as 2m")
	}
	*s.to = duration
	return nil
}

// Choice is a flag value for one of some words. Shell completions offer them.
func Choice(to *string, choices ...string) pflag.Value { return choice{to, choices} }

type choice struct {
	to      *string
	choices []string
}

func (choice) Type() string        { return "string" }
func (c choice) String() string    { return *c.to }
func (c choice) Choices() []string { return c.choices }

func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("choose from %s", strings.Join(c.choices, ", "))
	}
	*c.to = text
	return nil
}

// List is a flag value for texts between commas. With choices, each must be one of them.
func List(to *[]string, choices ...string) pflag.Value { return list{repeated{to}, choices} }

type list struct {
	repeated
	choices []string
}

func (l list) Choices() []string { return l.choices }

func (l list) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		if len(l.choices) > 0 && !slices.Contains(l.choices, item) {
			return fmt.Errorf("choose from %s", strings.Join(l.choices, ", "))
		}
		*l.to = append(*l.to, item)
	}
	return nil
}

// repeated collects each use of a flag whole, since a glob may hold commas.
type repeated struct{ to *[]string }

func (repeated) Type() string     { return "list" }
func (r repeated) String() string { return strings.Join(*r.to, ",") }

func (r repeated) Set(text string) error {
	*r.to = append(*r.to, text)
	return nil
}

type shard struct{ to *probe.Shard }

func (shard) Type() string { return "string" }

func (s shard) String() string {
	if s.to.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.to.Index, s.to.Count)
}

func (s shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	total, totalErr := strconv.Atoi(after)
	if indexErr != nil || totalErr != nil || index < 1 || index > total {
		return errors.New("give K/N with K from 1 to N, such as 2/4")
	}
	*s.to = probe.Shard{Index: index, Count: total}
	return nil
}
