package shrink_test

import (
	"fmt"

	"github.com/sojourn/sojourn/executor/shrink"
	"github.com/sojourn/sojourn/walk"
)

// A source with no chain draws a speed at each step. The system fails if one is over 80 and a later one is under 10.
func ExampleShrink() {
	try := func(script walk.Script) (shrink.Failure[[]uint64], bool) {
		var tape walk.Tape
		var speeds []uint64
		fast := false
		tape.Load(script)
		for _, more := tape.Advance(); more; _, more = tape.Advance() {
			tape.Mark(0, nil)
			speed := tape.Inputs.Below(200)
			if speeds = append(speeds, speed); fast && speed < 10 {
				return shrink.Failure[[]uint64]{Script: tape.Script(), Steps: len(speeds), Detail: speeds}, true
			}
			fast = fast || speed > 80
		}
		return shrink.Failure[[]uint64]{}, false
	}
	var script walk.Script
	for _, speed := range []uint64{30, 4, 150, 60, 99, 7, 12} {
		script = append(script, walk.Frame{Draws: []uint64{speed}})
	}
	first, _ := try(script)
	fmt.Println(shrink.Shrink(first, shrink.Subject[[]uint64]{Try: try, Spent: func() bool { return false }}).Detail)
	// Output: [81 0]
}
