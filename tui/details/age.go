package details

import (
	"fmt"
	"time"
)

// Age spells how long ago something was, and says how long that stays true.
func Age(then time.Time) (text string, holds time.Duration) {
	age, unit, name := time.Since(then), time.Second, "s"
	switch {
	case age < time.Second:
		return "just now", time.Second - age
	case age >= time.Hour:
		unit, name = time.Hour, "h"
	case age >= time.Minute:
		unit, name = time.Minute, "min"
	}
	return fmt.Sprintf("%d %s ago", age/unit, name), unit - age%unit
}
