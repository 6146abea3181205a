package langs

import "gutcheck/langs/internal/python"

func init() { table = append(table, python.Language{}) }
