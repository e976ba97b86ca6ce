package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shop is one visitor's session with a small web shop.
type shop struct {
	faulty bool

	catalogue map[string]int // prices in cents
	basket    map[string]int // quantities
	discount  int            // per cent
	declined  bool           // a payment for this basket was
	orders    []string
}

func newShop(faulty bool) *shop {
	return &shop{faulty: faulty, catalogue: map[string]int{"mug": 900, "lamp": 3400, "rug": 12000}, basket: map[string]int{}}
}

func (s *shop) search(term string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.catalogue)), func(product string) bool { return !strings.Contains(product, term) })
}

func (s *shop) add(product string, quantity int) error {
	if _, ok := s.catalogue[product]; !ok || quantity < 1 {
		return fmt.Errorf("cannot add %d of %q", quantity, product)
	}
	s.basket[product] += quantity
	return nil
}

func (s *shop) applyCoupon() {
	s.discount = 10
	// The seeded fault. A declined payment leaves its own copy of the basket
	// behind, and the coupon is taken off both.
	if s.faulty && s.declined {
		s.discount = 20
	}
}

func (s *shop) empty() { s.basket, s.discount, s.declined = map[string]int{}, 0, false }

func (s *shop) totals() (items, cents int) {
	for product, quantity := range s.basket {
		items, cents = items+quantity, cents+quantity*s.catalogue[product]
	}
	return items, cents * (100 - s.discount) / 100
}

// pay returns the new order's id, or "" if the bank declines the card.
func (s *shop) pay(card string) string {
	if s.declined = strings.HasSuffix(card, "0002"); s.declined {
		return ""
	}
	s.orders = append(s.orders, fmt.Sprintf("A-%d", 1001+len(s.orders)))
	s.empty()
	return s.orders[len(s.orders)-1]
}

func (s *shop) track(order string) string {
	if slices.Contains(s.orders, order) {
		return "on its way"
	}
	return "unknown"
}
