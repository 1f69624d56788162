package catalog

import (
	"reflect"
	"slices"
	"testing"
)

func TestEveryOptionHasSchema(t *testing.T) {
	for _, c := range slices.Concat(NewGameRegistry().listEntrySchemas(), NewStrategicRegistry().listEntrySchemas(), NewTargetRegistry().listEntrySchemas(), NewStrategyRegistry().listEntrySchemas(), NewOpponentRegistry().listEntrySchemas()) {
		for _, o := range c.options.EraseTypes() {
			if reflect.ValueOf(*o.Type.Schema).IsZero() {
				t.Errorf("%s, %s: the type %q has an empty schema", c.name, o.Name, o.Type.Name)
			}
		}
	}
}
