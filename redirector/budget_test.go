package redirector

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestABudgetRefusesWorkPastItsBurst(t *testing.T) {
	b := newBudget(1000, time.Millisecond, 0, 1)
	first := b.spend(func() {
		if b.spend(func() {}) {
			t.Error("it took more than its queue holds")
		}
		<-time.After(50 * time.Millisecond)
	})
	if second := b.spend(func() {}); !first || second {
		t.Errorf("it admitted the first: %v, and the second: %v", first, second)
	}
}

func TestDrawingsStayWithinTheirBytesAndNeedNoBudgetOnceMade(t *testing.T) {
	d := newDrawingCache()
	get := func(i int) error {
		_, err := d.get(drawingKey{shortURL: fmt.Sprint(i)}, func() ([]byte, error) { return make([]byte, maxDrawingBytes/16), nil })
		return err
	}
	for i := range 20 {
		_ = get(i)
	}
	d.budget.paidAt = time.Now().Add(time.Hour)
	if d.bytes != maxDrawingBytes || get(19) != nil || !errors.Is(get(0), errBusy) {
		t.Errorf("it keeps %d bytes in %v", d.bytes, d.cache.Keys())
	}
}
