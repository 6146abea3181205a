package main

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"gutcheck/features/config"
	"gutcheck/internal/text"
)

// A terminal gets one line that is redrawn. A log gets a new line now and then, so a short run prints nothing.
const (
	redrawInterval = 100 * time.Millisecond
	redrawDelay    = 300 * time.Millisecond
	logInterval    = 10 * time.Second
	clearLine      = "\r\x1b[K"
)

// showProgress reports the stages of cfg's probe on w, until stop is called.
func showProgress(w io.Writer, cfg *config.Config) (stop func()) {
	var stage atomic.Value
	stage.Store("starting")
	cfg.Options.Progress = func(now string) { stage.Store(now) }
	width, interval := terminalWidth(w), redrawInterval
	if width < len(clearLine) || cfg.Verbose {
		width, interval = 0, logInterval
	}
	done, started := make(chan struct{}), time.Now()
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				fmt.Fprint(w, progressLine(stage.Load().(string), time.Since(started), width))
			case <-done:
				if width > 0 {
					fmt.Fprint(w, clearLine)
				}
				return
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}

// progressLine is for a terminal of the given width, or for a log if that is 0.
func progressLine(stage string, elapsed time.Duration, width int) string {
	line := fmt.Sprintf("%s (%s)", text.Line(stage), elapsed.Truncate(time.Second))
	if width == 0 {
		return "gutcheck: " + line + "\n"
	}
	if elapsed < redrawDelay {
		return ""
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return clearLine + text.Clip(string(spinner[int(elapsed/redrawInterval)%len(spinner)])+" "+line, width-1)
}
