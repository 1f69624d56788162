package game

// Snapshotter is a player whose state can be saved between Play and Observe, and restored in
// any player that the same options started. A solver's warm start is not part of the state.
type Snapshotter interface {
	// TransferState passes each variable that affects later mixes to the State, in a fixed order.
	TransferState(*State)
}

// State saves or restores a Snapshotter, so that one method describes both directions.
type State struct {
	numbers     []float64
	isRestoring bool
}

// Save appends the source's state to dst.
func (s *State) Save(dst []float64, source Snapshotter) []float64 {
	s.numbers, s.isRestoring = dst, false
	source.TransferState(s)
	return s.numbers
}

// Restore sets the destination's state from the start of snapshot, and returns the rest.
func (s *State) Restore(snapshot []float64, destination Snapshotter) []float64 {
	s.numbers, s.isRestoring = snapshot, true
	destination.TransferState(s)
	return s.numbers
}

// TransferVectors transfers vectors whose lengths never change.
func (s *State) TransferVectors(vectors ...[]float64) {
	for _, vector := range vectors {
		if s.isRestoring {
			s.numbers = s.numbers[copy(vector, s.numbers):]
		} else {
			s.numbers = append(s.numbers, vector...)
		}
	}
}

// TransferSlice transfers a vector together with its length.
func (s *State) TransferSlice(slice *[]float64) {
	length := len(*slice)
	if s.TransferInt(&length); s.isRestoring {
		*slice = append((*slice)[:0], s.numbers[:length]...)
	}
	s.TransferVectors(*slice)
}

// TransferFloat transfers one number.
func (s *State) TransferFloat(x *float64) {
	if s.isRestoring {
		*x, s.numbers = s.numbers[0], s.numbers[1:]
	} else {
		s.numbers = append(s.numbers, *x)
	}
}

// TransferInt transfers an integer of magnitude up to 2⁵³.
func (s *State) TransferInt(i *int) {
	x := float64(*i)
	s.TransferFloat(&x)
	*i = int(x)
}

// TransferBool transfers a flag.
func (s *State) TransferBool(flag *bool) {
	x := 0.0
	if *flag {
		x = 1
	}
	s.TransferFloat(&x)
	*flag = x == 1
}
