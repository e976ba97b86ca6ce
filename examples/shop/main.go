// Command shop is a small web shop's logic behind an adapter, for shop.yaml to test.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
)

type request struct {
	ID     int
	Op, Do string
	Input  struct {
		Term, Product, Card, Order string
		Quantity                   int
	}
}

func main() {
	faulty := flag.Bool("fault", false, "switch on a rare fault: a coupon after a declined payment counts twice")
	flag.Parse()
	var s *shop
	for requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); requests.More(); {
		var r request
		if err := requests.Decode(&r); err != nil {
			log.Fatal(err)
		}
		reply := map[string]any{"id": r.ID}
		switch r.Op {
		case "reset":
			s = newShop(*faulty)
		case "step":
			if out, err := step(s, r); err != nil {
				reply["fail"] = err.Error()
			} else {
				reply["out"] = out
			}
		}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

func step(s *shop, r request) (out map[string]any, err error) {
	out = map[string]any{}
	switch r.Do {
	case "search":
		out["found"] = s.search(r.Input.Term)
	case "add":
		err = s.add(r.Input.Product, r.Input.Quantity)
	case "coupon":
		s.applyCoupon()
	case "empty":
		s.empty()
	case "pay":
		if out["status"], out["order"] = "paid", s.pay(r.Input.Card); out["order"] == "" {
			out = map[string]any{"status": "declined"}
		}
	case "track":
		out["status"] = s.track(r.Input.Order)
	case "browse", "checkout", "back", "leave": // These only turn the page.
	default:
		err = fmt.Errorf("the shop has no %q", r.Do)
	}
	out["items"], out["total"] = s.totals()
	return out, err
}
