package kernel

import "math"

// stripPortable is strip in Go: the twin against which the assembly is tested.
// It works on eight columns at a time, whose sums are variables of their own so
// that they stay in registers.
func stripPortable[T Float](mode storeMode, a Matrix[T], b, c []T, cRowStep int) {
	for i := range a.Rows {
		row := a.Data[i*a.RowStep:]
		for col := 0; col < stripWidth[T](); col += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 T
			for k := range a.Cols {
				x := row[k*a.ColStep]
				y := (*[8]T)(b[k*stripWidth[T]()+col:])
				s0 += x * y[0]
				s1 += x * y[1]
				s2 += x * y[2]
				s3 += x * y[3]
				s4 += x * y[4]
				s5 += x * y[5]
				s6 += x * y[6]
				s7 += x * y[7]
			}
			out := (*[8]T)(c[i*cRowStep+col:])
			for j, sum := range [8]T{s0, s1, s2, s3, s4, s5, s6, s7} {
				switch mode {
				case storeAdd:
					sum += out[j]
				case storeSign:
					sum = T(math.Copysign(1, float64(sum)))
				}
				out[j] = sum
			}
		}
	}
}

// dotsPortable is Dots in Go.
func dotsPortable(a, b Group) (sums Scalars) {
	for at := 0; at < len(a); at += Lanes {
		x, y := (*Scalars)(a[at:]), (*Scalars)(b[at:])
		for lane := range sums {
			sums[lane] += x[lane] * y[lane]
		}
	}
	return sums
}

// combinePortable is Combine in Go.
func combinePortable(out Group, alpha *Scalars, a Group, beta *Scalars, b Group) {
	for at := 0; at < len(out); at += Lanes {
		x, y := (*Scalars)(a[at:]), (*Scalars)(b[at:])
		sum := (*Scalars)(out[at:])
		for lane := range sum {
			sum[lane] = alpha[lane]*x[lane] + beta[lane]*y[lane]
		}
	}
}

// tanhPortable replaces each entry of z by the rational function that terms describes.
func tanhPortable(z Group, terms *tanhTerms) {
	for i, x := range z {
		x = min(max(x*terms.scale, terms.low), terms.high)
		square := x * x
		z[i] = x * quartic(&terms.numerator, square) / quartic(&terms.denominator, square)
	}
}

// quartic returns the polynomial with the coefficients c, the highest power first, at x.
func quartic(c *[5]float32, x float32) float32 {
	return (((c[0]*x+c[1])*x+c[2])*x+c[3])*x + c[4]
}
