package logic_test

import (
	"fmt"
	"log"

	"github.com/pith/pith/graph/logic"
)

func ExampleCanonicalize() {
	for _, text := range []string{"a & b", "!(!b | !a)"} {
		formula, err := logic.Parse(text)
		if err != nil {
			log.Fatal(err)
		}
		canonical, err := logic.Canonicalize(formula, logic.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(canonical.Key)
	}
	// Output:
	// 0:b?T:F;1:a?@0:F
	// 0:b?T:F;1:a?@0:F
}

func ExampleEntails() {
	paid, shipped := logic.Atom("paid"), logic.Atom("shipped")
	fmt.Println(logic.Entails(logic.And(paid, shipped), paid, logic.Options{}).Verdict)

	converse := logic.Entails(paid, logic.And(paid, shipped), logic.Options{})
	fmt.Println(converse.Verdict, converse.Assignment)
	// Output:
	// entailed
	// not_entailed map[paid:true shipped:false]
}
