package report

import (
	"reflect"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Field is one named value of an engine.Run or an engine.Checkpoint. JSON, CSV, summaries,
// expectations and the validation of saved results all follow from its json tag.
type Field struct {
	Name            string
	index           []int
	Type            reflect.Type // without the pointer that makes it optional
	IsPerCheckpoint bool
	omitEmpty       bool // null is omitted from JSON
}

var (
	// Fields lists a run's fields and then a checkpoint's, in the order of declaration.
	Fields    = slices.Concat(listFields(reflect.TypeFor[engine.Run](), false), listFields(reflect.TypeFor[engine.Checkpoint](), true))
	jointType = reflect.TypeFor[engine.Joint]()
)

// The indexes of an engine.Joint's fields.
const jointPartsIndex, jointWeightsIndex = 0, 1

func listFields(record reflect.Type, isPerCheckpoint bool) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(record) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" || f.Type == reflect.TypeFor[[]engine.Checkpoint]() {
			continue
		}
		valueType := f.Type
		if valueType.Kind() == reflect.Pointer {
			valueType = valueType.Elem()
		}
		fields = append(fields, Field{name, f.Index, valueType, isPerCheckpoint, options == "omitempty" || options == "omitzero"})
	}
	return fields
}

// LookupField finds a field by its JSON key.
func LookupField(name string) (Field, bool) {
	i := slices.IndexFunc(Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		return Field{}, false
	}
	return Fields[i], true
}

// MustLookupField is LookupField for a constant name. It panics if name is unknown.
func MustLookupField(name string) Field {
	f, isKnown := LookupField(name)
	if !isKnown {
		panic("report: no field is named " + name)
	}
	return f
}

// IsAveraged reports whether the field may differ between replications.
func (f Field) IsAveraged() bool { return f.Name != "round" && f.Type.Kind() != reflect.String }

// ReadValue returns the field's value in a run at its i-th checkpoint; null is the
// zero Value. A field is not present where its embedded struct is nil, or
// where it is null and omitted.
func (f Field) ReadValue(run *Run, i int) (value reflect.Value, isPresent bool) {
	record := reflect.ValueOf(&run.Run)
	if f.IsPerCheckpoint {
		record = reflect.ValueOf(&run.Checkpoints[i])
	}
	// FieldByIndexErr would make an error for each field that is not present.
	for _, j := range f.index {
		if record = reflect.Indirect(record); !record.IsValid() {
			return reflect.Value{}, false
		}
		record = record.Field(j)
	}
	value = UnwrapValue(record)
	return value, value.IsValid() || !f.omitEmpty
}

// UnwrapValue dereferences pointers and interfaces, and maps nil and "" to the zero
// Value. A joint distribution becomes the slice of its entries.
func UnwrapValue(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Struct && v.Type() == jointType {
		joint := v
		if v = joint.Field(jointPartsIndex); v.IsNil() {
			v = joint.Field(jointWeightsIndex)
		}
	}
	if v.Kind() == reflect.Slice && v.IsNil() || v.Kind() == reflect.String && v.Len() == 0 {
		return reflect.Value{}
	}
	return v
}

// ListEntryNames returns the names of an array field's entries, below those that the
// indexes (from 0; negative if unknown) select. A field that is not listed has no names.
func (f Field) ListEntryNames(about *scenario.About, indexes []int) []string {
	switch f.Name {
	case "average", "actual_average":
		return about.Coordinates
	case "target_average":
		if !about.Lifted && about.Outcome == "" {
			return about.Coordinates
		}
	case "mix", "agent_frequency":
		return about.Actions
	case "opponent_frequency", "witness":
		return about.OpponentActions
	case "payoffs", "regrets", "internal_regrets":
		return about.Players
	case "marginals", "mixes":
		if len(indexes) == 0 {
			return about.Players
		}
		if k := indexes[0]; 0 <= k && k < len(about.PlayerActions) {
			return about.PlayerActions[k]
		}
	case "joint", "actual_joint":
		if k := len(indexes); k < len(about.PlayerActions) {
			return about.PlayerActions[k]
		}
	}
	return nil
}

// HasNames reports whether names are real names, not the defaults "1", "2", ….
func HasNames(names []string) bool { return len(names) > 0 && names[0] != "1" }

// Selector identifies a Field, or the entry of one at Indexes, which count from 0.
type Selector struct {
	Field   Field
	Indexes []int
}

// ReadValue returns the selected value in a run at its i-th checkpoint. Null, or an
// entry that the run lacks, is the zero Value.
func (s Selector) ReadValue(run *Run, i int) reflect.Value {
	value, _ := s.Field.ReadValue(run, i)
	for _, j := range s.Indexes {
		if value.Kind() != reflect.Slice || j >= value.Len() {
			return reflect.Value{}
		}
		value = UnwrapValue(value.Index(j))
	}
	return value
}
