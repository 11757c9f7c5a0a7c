package schemas_test

import (
	"errors"
	"fmt"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

func ExampleSum() {
	view := []byte(`{"bolts":12}`)
	// The digest covers the binding too.
	fmt.Println(schemas.Sum(schemas.Binding{}, view))
	fmt.Println(schemas.Sum(schemas.Binding{Revision: "v2"}, view))
	// Output:
	// 91dc3e072c1ac854f07fab13616f9532fb082d832fef25960f19937d1d2beacf
	// 18b947050a7f93ce764d878f05332df0c447657affccc4cc1171487f8cab9d57
}

func ExampleError() {
	_, err := codec.Encode([]byte("[1,\n NaN]"), codec.Options{})
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		fmt.Println(refusal.Code, "at line", refusal.Line, "column", refusal.Column)
	}
	// Output: json-not-finite at line 2 column 2
}

func ExampleCodeOf() {
	_, err := codec.Encode([]byte("[[[1]]]"), codec.Options{Limits: schemas.Limits{Depth: 2}})
	fmt.Println(schemas.CodeOf(err) == schemas.CodeTooDeep)
	// Output: true
}
