// Package shop is the code that docs/getting-started.md takes views of.
package shop

import "errors"

// Order has its amounts in cents.
type Order struct{ Total, DaysSinceDelivery int }

// Shipping returns the fee for delivering an order.
//
//pith:implements REQ-2
func Shipping(o Order) int {
	if o.Total >= 5000 {
		return 0
	}
	return 495
}

// Refund returns what the customer gets back.
//
//pith:implements REQ-1
func Refund(o Order) (int, error) {
	if o.DaysSinceDelivery > 30 {
		return 0, errors.New("too late for a refund")
	}
	return o.Total + Shipping(o), nil
}
