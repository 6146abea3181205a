package coverage

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzSourceMappedCounts(f *testing.F) {
	f.Add("AAAA,IAAI;AACA,gBAAgB;;AADA", 9, 0, 30, 12)
	f.Add("////////////////A,D;!", -5, -1, 3, 0)
	f.Fuzz(func(t *testing.T, mappings string, lineLength, start, end, inner int) {
		content := fmt.Appendf(nil, `{"result":[{"url":"/a.js","functions":[{"functionName":"f","ranges":[`+
			`{"startOffset":%d,"endOffset":%d,"count":1},{"startOffset":%d,"endOffset":%[2]d}]}]}],`+
			`"source-map-cache":{"/a.js":{"lineLengths":[%[4]d,9,9,9],"data":{"sources":["/a.ts"],"mappings":%q}}}}`, start, end%(1<<16), inner, lineLength, mappings)
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "1.json"), content, 0o600))
		report, err := readV8(folder)
		require.NoError(t, err)
		for path := range report.Files {
			assert.Equal(t, "/a.ts", path)
		}
	})
}
