package coverage

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

func decodeXML(content []byte, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if utf8.Valid(content) { // whatever it declares, as when it had a byte-order mark and is decoded already
			return input, nil
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	err := decoder.Decode(into)
	if errors.Is(err, io.EOF) {
		return errors.New("it is not XML")
	} else if err != nil {
		return fmt.Errorf("it is not the XML that was expected: %w", err)
	}
	return nil
}

type coberturaLine struct {
	Number int      `xml:"number,attr"`
	Hits   *float64 `xml:"hits,attr"`
}

type coberturaClass struct {
	File    string          `xml:"filename,attr"`
	Lines   []coberturaLine `xml:"lines>line"`
	Methods []struct {
		Hits  *float64        `xml:"hits,attr"`
		Lines []coberturaLine `xml:"lines>line"`
	} `xml:"methods>method"`
}

func (r *Report) readCobertura(content []byte) error {
	var document struct {
		XMLName xml.Name         `xml:"coverage"`
		Sources []string         `xml:"sources>source"`
		Classes []coberturaClass `xml:"packages>package>classes>class"`
	}
	if err := decodeXML(content, &document); err != nil {
		return err
	}
	for _, root := range document.Sources {
		r.Roots = append(r.Roots, strings.TrimSpace(root))
	}
	for _, class := range document.Classes {
		file, lines := r.file(class.File), class.Lines
		for _, method := range class.Methods {
			if method.Hits == nil {
				lines = append(lines, method.Lines...)
			} else if len(method.Lines) > 0 { // Istanbul's way: the one line is the declaration
				file.addEntry(method.Lines[0].Number, *method.Hits > 0)
			}
		}
		for _, line := range lines {
			if line.Hits == nil {
				return fmt.Errorf("line %d of %s has no hits attribute", line.Number, class.File)
			}
			file.addLine(line.Number, *line.Hits > 0)
		}
	}
	return nil
}

type jacocoGroup struct {
	Groups   []jacocoGroup `xml:"group"`
	Packages []struct {
		Name  string `xml:"name,attr"`
		Files []struct {
			Name  string `xml:"name,attr"`
			Lines []struct {
				Number              int `xml:"nr,attr"`
				CoveredInstructions int `xml:"ci,attr"`
			} `xml:"line"`
		} `xml:"sourcefile"`
	} `xml:"package"`
}

func (r *Report) readJaCoCo(content []byte) error {
	var document struct {
		XMLName xml.Name `xml:"report"`
		jacocoGroup
	}
	if err := decodeXML(content, &document); err != nil {
		return err
	}
	r.addJaCoCo(document.jacocoGroup)
	return nil
}

func (r *Report) addJaCoCo(group jacocoGroup) {
	for _, inner := range group.Groups {
		r.addJaCoCo(inner)
	}
	for _, pkg := range group.Packages {
		for _, file := range pkg.Files {
			for _, line := range file.Lines {
				r.file(path.Join(pkg.Name, file.Name)).addLine(line.Number, line.CoveredInstructions > 0)
			}
		}
	}
}
