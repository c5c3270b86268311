package main

import (
	"gonum.org/v1/gonum/mat"

	"libtensor/tensor"
)

// A point moves in a plane at a nearly constant velocity. The state is its position and velocity, of
// which the first few are measured. A race follows each track for some steps from the same start.
const (
	states      = 4
	kalmanSteps = 20
)

var transition = []float64{
	1, 0, 0.1, 0,
	0, 1, 0, 0.1,
	0, 0, 1, 0,
	0, 0, 0, 1,
}

func diagonal(rows, columns int, value float64) []float64 {
	values := make([]float64, rows*columns)
	for i := range rows {
		values[i*columns+i] = value
	}
	return values
}

// A filter follows one track or, with a leading axis on all that differs among them, many.
type filter struct {
	f, ft, h, ht, q, r            *tensor.Tensor // the model
	x, p, z                       *tensor.Tensor // the state, its covariance and a measurement
	predicted, y, hp, s, kt, work *tensor.Tensor
}

func newFilter(s *tensor.Scope, measured int, tracks ...int) *filter {
	each := func(rows, columns int) *tensor.Tensor {
		return tensor.Zeros(s, tensor.Float64, append(tracks, rows, columns)...)
	}
	f := tensor.FromSlice(s, transition, states, states)
	h := tensor.FromSlice(s, diagonal(measured, states, 1), measured, states)
	return &filter{
		f: f, ft: f.Transpose().Copy(), h: h, ht: h.Transpose().Copy(),
		q: tensor.FromSlice(s, diagonal(states, states, 0.01), states, states),
		r: tensor.FromSlice(s, diagonal(measured, measured, 0.25), measured, measured),
		x: each(states, 1), p: each(states, states), z: each(measured, 1),
		predicted: each(states, 1), y: each(measured, 1), hp: each(measured, states),
		s: each(measured, measured), kt: each(measured, states), work: each(states, states),
	}
}

// step leaves any error to the scope.
func (k *filter) step(z []float64) {
	k.f.MatmulInto(k.x, k.predicted)
	k.f.MatmulInto(k.p, k.work)
	k.work.MatmulInto(k.ft, k.p)
	k.p.AddInto(k.q, k.p)

	tensor.WriteElements(k.z, 0, z)
	k.h.MatmulInto(k.predicted, k.y)
	k.z.SubInto(k.y, k.y)
	k.h.MatmulInto(k.p, k.hp)
	k.hp.MatmulInto(k.ht, k.s)
	k.s.AddInto(k.r, k.s)
	tensor.SolveInto(k.s, k.hp, k.kt)
	k.kt.MatmulInto(k.y, k.x, tensor.Adjoint)
	k.x.AddInto(k.predicted, k.x)
	k.kt.MatmulInto(k.hp, k.work, tensor.Adjoint)
	k.p.SubInto(k.work, k.p)
}

// A gonumFilter is the model and the workspace, which all tracks share.
type gonumFilter struct {
	f, h, q, r, hp, s, kt, work *mat.Dense
	predicted, y, z             *mat.VecDense
	symmetric                   *mat.SymDense // s again
	cholesky                    mat.Cholesky
}

func newGonumFilter(measured int) *gonumFilter {
	s := make([]float64, measured*measured)
	return &gonumFilter{
		f: mat.NewDense(states, states, transition), h: mat.NewDense(measured, states, diagonal(measured, states, 1)),
		q:  mat.NewDense(states, states, diagonal(states, states, 0.01)),
		r:  mat.NewDense(measured, measured, diagonal(measured, measured, 0.25)),
		hp: mat.NewDense(measured, states, nil), kt: mat.NewDense(measured, states, nil),
		s: mat.NewDense(measured, measured, s), symmetric: mat.NewSymDense(measured, s),
		work: mat.NewDense(states, states, nil), predicted: mat.NewVecDense(states, nil),
		y: mat.NewVecDense(measured, nil), z: mat.NewVecDense(measured, nil),
	}
}

func (k *gonumFilter) step(x *mat.VecDense, p *mat.Dense, z []float64) {
	k.predicted.MulVec(k.f, x)
	k.work.Mul(k.f, p)
	p.Mul(k.work, k.f.T())
	p.Add(p, k.q)

	copy(k.z.RawVector().Data, z)
	k.y.MulVec(k.h, k.predicted)
	k.y.SubVec(k.z, k.y)
	k.hp.Mul(k.h, p)
	k.s.Mul(k.hp, k.h.T())
	k.s.Add(k.s, k.r)
	k.cholesky.Factorize(k.symmetric)
	check(k.cholesky.SolveTo(k.kt, k.hp))
	x.MulVec(k.kt.T(), k.y)
	x.AddVec(x, k.predicted)
	k.work.Mul(k.kt.T(), k.hp)
	p.Sub(p, k.work)
}

// kalman gives each track's last state, and then each one's covariance.
func kalman(tracks int) func(*tensor.Scope, int) race {
	return func(s *tensor.Scope, measured int) race {
		result, identity := make([]float64, tracks*states*(1+states)), diagonal(states, states, 1)
		xs, ps := result[:tracks*states], result[tracks*states:]
		zs, width := drawn(kalmanSteps*tracks*measured, 0), tracks*measured

		k := newFilter(s, measured)
		if tracks > 1 {
			k = newFilter(s, measured, tracks)
		}
		firstX, firstP := k.x.Copy(), tensor.FromSlice(s, identity, states, states)
		ours := func() {
			firstX.CopyInto(k.x)
			firstP.CopyInto(k.p)
			for step := range kalmanSteps {
				k.step(zs[step*width:][:width])
			}
			check(tensor.CopyToSlice(k.x, xs))
			check(tensor.CopyToSlice(k.p, ps))
		}

		peer, x, p := newGonumFilter(measured), make([]*mat.VecDense, tracks), make([]*mat.Dense, tracks)
		for i := range tracks {
			x[i] = mat.NewVecDense(states, xs[i*states:][:states])
			p[i] = mat.NewDense(states, states, ps[i*len(identity):][:len(identity)])
		}
		return race{result: result, ours: ours, theirs: func() {
			clear(xs)
			for i := range tracks {
				copy(p[i].RawMatrix().Data, identity)
			}
			for step := range kalmanSteps {
				for i := range tracks {
					peer.step(x[i], p[i], zs[step*width+i*measured:][:measured])
				}
			}
		}}
	}
}
