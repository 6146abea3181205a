package langs

import "gutcheck/langs/internal/javascript"

func init() { table = append(table, javascript.Language{}) }
