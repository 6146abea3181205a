package langs

import "gutcheck/langs/internal/golang"

func init() { table = append(table, golang.Language{}) }
