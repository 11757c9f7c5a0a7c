package pith_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestTrainingMeasuresOnMessagesThatItHasNotSeen(t *testing.T) {
	// Each secret comes twice, so it would cost nothing if one copy were trained on.
	var log strings.Builder
	for i := range 50 {
		secret := fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)}))
		log.WriteString(strings.Repeat(`{"kind":"a rather long and constant name","secret":"`+secret+`"}`+"\n", 2))
	}
	trained, err := pith.Train([][]byte{[]byte(log.String()), []byte(`"` + strings.Repeat("a", 1<<16) + `"`)})
	if err != nil || trained.Messages != 100 || trained.TooLarge != 1 || trained.HeldBack != 20 {
		t.Fatalf("got %+v, %v", trained, err)
	}
	const envelopeAndSecret = 28 + 32
	if trained.BytesWith < 20*envelopeAndSecret || trained.BytesWith > trained.BytesWithout*4/5 {
		t.Errorf("got %+v", trained)
	}
}
