package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// fakeAdapter answers every request, with a step's input as its out. It fails
// the stimuli that are its arguments.
func fakeAdapter() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID    int
			Do    string
			Input any
		}
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			panic(err)
		}
		reply := map[string]any{"id": request.ID, "out": request.Input}
		if slices.Contains(os.Args[1:], request.Do) {
			reply["fail"] = fmt.Sprintf("request %d broke", request.ID)
		}
		if err := json.NewEncoder(os.Stdout).Encode(reply); err != nil {
			panic(err)
		}
	}
}
