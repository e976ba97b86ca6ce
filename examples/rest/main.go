// Command rest is a small web service to test: users log in, and keep notes.
//
//	go run ./examples/rest &
//	sojourn run examples/rest/notes.yaml --rest http://localhost:8080/api
package main

import (
	"flag"
	"log"
	"net/http"
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve at")
	fault := flag.Bool("fault", false, "crash on reading a note that was edited twice")
	flag.Parse()
	log.Printf("serving at http://%s/api", *address)
	log.Fatal(http.ListenAndServe(*address, newService(*fault)))
}
