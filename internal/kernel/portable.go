package kernel

import "math"

// stripGo is the portable twin of the assembly behind strip. Eight sums at a
// time stay in registers.
func stripGo[T Float](mode store, a Matrix[T], b []T, c []T, cRow int) {
	for i := range a.Rows {
		row := a.Data[i*a.RowStep:]
		for lane := 0; lane < width[T](); lane += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 T
			for k := range a.Cols {
				x, y := row[k*a.ColStep], (*[8]T)(b[k*width[T]()+lane:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			out := (*[8]T)(c[i*cRow+lane:])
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

func dotsGo(a, b Group) (sums Scalars) {
	for at := 0; at < len(a); at += Lanes {
		x, y := (*Scalars)(a[at:]), (*Scalars)(b[at:])
		for lane := range sums {
			sums[lane] += x[lane] * y[lane]
		}
	}
	return sums
}

func combineGo(out Group, alpha *Scalars, a Group, beta *Scalars, b Group) {
	for at := 0; at < len(out); at += Lanes {
		z, x, y := (*Scalars)(out[at:]), (*Scalars)(a[at:]), (*Scalars)(b[at:])
		for lane := range z {
			z[lane] = alpha[lane]*x[lane] + beta[lane]*y[lane]
		}
	}
}

func tanhGo(z Group, t *tanhTerms) {
	for i, x := range z {
		x = min(max(x*t.scale, t.low), t.high)
		s, p, q := x*x, &t.numerator, &t.denominator
		z[i] = x * ((((p[0]*s+p[1])*s+p[2])*s+p[3])*s + p[4]) / ((((q[0]*s+q[1])*s+q[2])*s+q[3])*s + q[4])
	}
}
