package langs

import "gutcheck/langs/internal/rust"

func init() { table = append(table, rust.Language{}) }
