package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"gutcheck/features/config"
	"gutcheck/features/report"
	"gutcheck/internal/store"
	"gutcheck/internal/text"
)

// output is the flags that say in what form a report goes where.
type output struct {
	format, path string
	json         bool
}

func outputFlags(flags *pflag.FlagSet) *output {
	o := &output{}
	flags.Var(config.Choice(&o.format, report.Formats()...), "format", "write the report as `NAME`: "+strings.Join(report.Formats(), ", "))
	flags.BoolVar(&o.json, "json", false, "the same as --format json")
	flags.StringVarP(&o.path, "output", "o", "", "write the report to `FILE`, and only its summary to the terminal")
	return o
}

// resolve settles the format, and refuses now what would only fail after a long run.
func (o *output) resolve() error {
	if o.json && o.format != "" && o.format != "json" {
		return fmt.Errorf("--json and --format %s disagree: give one of them", o.format)
	}
	if o.json {
		o.format = "json"
	}
	o.format = cmp.Or(o.format, "text")
	if o.path == "-" {
		o.path = ""
	}
	if info, err := os.Stat(o.path); err == nil && info.IsDir() {
		return fmt.Errorf("--output %s is a folder: give the name of a file", o.path)
	}
	return nil
}

// write renders a document, with the colour setting and the folder of cfg.
func (o *output) write(c *call, doc report.Document, cfg config.Config) error {
	if err := o.resolve(); err != nil {
		return err
	}
	return o.deliver(c, cfg, doc.Summary, func(w io.Writer, style report.Style) error { return report.Write(w, o.format, doc, style) })
}

func (o *output) deliver(c *call, cfg config.Config, summary string, render func(io.Writer, report.Style) error) error {
	if o.path == "" {
		w, style := styleFor(c.stdout, cfg)
		return render(w, style)
	}
	var content bytes.Buffer
	if err := render(styleFor(&content, cfg)); err != nil {
		return err
	}
	if err := saveOutput(o.path, content.Bytes()); err != nil {
		return fmt.Errorf("the report could not be saved: %w", err)
	}
	_, err := fmt.Fprintf(c.stderr, "gutcheck: %s Wrote %s.\n", text.Line(summary), text.Line(o.path))
	return err
}

// saveOutput replaces a file in one step, but only writes to a device or a pipe such as /dev/stdout.
func saveOutput(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/")) {
		return os.WriteFile(path, content, 0o644)
	}
	return store.WriteShared(path, content)
}

// styleFor suits a report to where it goes, and returns the writer to use.
func styleFor(w io.Writer, cfg config.Config) (io.Writer, report.Style) {
	const widest = 120
	width := terminalWidth(w)
	style := report.Style{Dir: cfg.Options.Dir, Width: min(width, widest)}
	style.Color = cfg.Color == "always" || cfg.Color != "never" && width > 0 && os.Getenv("NO_COLOR") == ""
	if style.Color && w == os.Stdout {
		w = color.Output // understands colour codes on old Windows consoles too
	}
	return w, style
}

// terminalWidth is 0 for anything but a terminal that can show colour and move its cursor.
func terminalWidth(w io.Writer) int {
	const usual = 80
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(max(0, width), usual)
}
