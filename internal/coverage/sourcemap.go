package coverage

import "strings"

// sourceMap is an entry of the source-map-cache that Node writes beside V8's counts.
type sourceMap struct {
	// LineLengths are those of the code that ran, which a loader may never have written to disk.
	LineLengths []int
	Data        struct {
		Sources  []string // absolute URLs
		Mappings string
	}
}

// origins decodes the mappings. Each segment holds changes to: column, source, source line and source column.
func (m sourceMap) origins() (origins []origin) {
	paths := make([]string, len(m.Data.Sources))
	for i, address := range m.Data.Sources {
		paths[i] = pathOfURL(address)
	}
	var lineStart, source, line, column int
	for number, segments := range strings.Split(m.Data.Mappings, ";") {
		if number >= len(m.LineLengths) {
			break
		}
		offset := lineStart
		for segment := range strings.SplitSeq(segments, ",") {
			changes := decodeVLQ(segment)
			if len(changes) > 0 {
				offset += changes[0]
			}
			if len(changes) < 4 {
				continue
			}
			source, line, column = source+changes[1], line+changes[2], column+changes[3]
			if source >= 0 && source < len(paths) && paths[source] != "" && offset >= 0 {
				origins = append(origins, origin{offset, paths[source], Place{line + 1, column + 1}})
			}
		}
		lineStart += m.LineLengths[number] + 1
	}
	return origins
}

// decodeVLQ reads base-64 digits of five bits each, lowest first. The sixth bit says that more follow, and a
// number's lowest bit is its sign.
func decodeVLQ(segment string) (numbers []int) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	value, shift := 0, 0
	for _, character := range segment {
		digit := strings.IndexRune(digits, character)
		value, shift = value|(digit&31)<<shift, shift+5
		if digit&32 == 0 {
			numbers = append(numbers, (value>>1)*(1-2*(value&1)))
			value, shift = 0, 0
		}
	}
	return numbers
}
