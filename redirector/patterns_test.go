package redirector

import (
	"testing"
	"time"
)

func TestOneNamespacesSlowPatternsLeaveAnothersBudget(t *testing.T) {
	var budgets patternBudgets
	budgets.of("greedy").paidAt = time.Now().Add(time.Hour)
	if budgets.of("greedy").spend(func() {}) || !budgets.of("other").spend(func() {}) {
		t.Error("the namespaces do not have a budget each")
	}
}
