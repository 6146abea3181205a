package swift

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `protocol Priced { func price() -> Int }
package struct Till {
    var total: Int { items.isEmpty ? 0 : 1 }
    var name: String {
        get { stored ?? "" }
        set { stored = newValue }
    }
    var count = 0 {
        didSet { if count > 9 { reset() } }
    }
    lazy var label: String = { open && lit ? "a" : "b" }()
    init?(code: Int) { guard code > 0, let (a, b) = pair else { return nil } }
    subscript(i: Int) -> Int { i }
}
extension Till {
    @MainActor
    func sort(for kind: Kind) async throws(Jam) {
        func rank(_ a: Int) -> Int { a > 0 || open ? 1 : 0 }
        switch kind {
        case .a, .b: break
        #if DEBUG
        case .c: for item in items where item > 0 { while open { } }
        #endif
        default: repeat { } while open
        }
        do { try items.forEach { if case .a = $0 { } else if open { } } } catch { }
    }
}
`

func TestParse(t *testing.T) {
	file, err := Parse("Till.swift", []byte(sample))
	require.NoError(t, err)
	var found []string
	for _, function := range file.Functions {
		found = append(found, fmt.Sprintf("%s:%d %d", function.Qualified, function.Line, function.Complexity))
	}
	assert.Equal(t, []string{
		"Till.total:3 2", "Till.name.get:5 2", "Till.name.set:6 1", "Till.count.didSet:9 2", "Till.label:11 3", "Till.init:12 3",
		"Till.subscript:13 1", "Till.sort:17 10", "Till.sort.rank:18 3",
	}, found)
	assert.False(t, file.Damaged)
}

func TestIsProduction(t *testing.T) {
	for path, want := range map[string]bool{
		"Sources/Shop/Till.swift": true, "App/Contests/List.swift": true, "Sources/Shop/Till.kt": false, "Package.swift": false,
		"Tests/ShopTests/Helper.swift": false, "AppUITests/Flow.swift": false, "Pods/A/B.swift": false,
	} {
		assert.Equal(t, want, IsProduction(path), path)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, content []byte) {
		assert.Len(t, mask(content), len(content))
		if file, err := Parse("a.swift", content); err == nil {
			for _, function := range file.Functions {
				assert.LessOrEqual(t, function.Span.End, len(content))
			}
		}
	})
}
