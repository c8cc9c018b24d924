package generate

// demoSet stands in for the lecture's points, which are unpublished: one class lies along a curved
// sheet, and the other on both sides of it. They overlap a little, so no fit takes the
// gradient's variance to 0.
func demoSet() Recipe {
	const (
		halfWidth    = 2.0
		sheetNoise   = 0.33
		flankHeight  = 1.6
		flankNoise   = 0.26
		tilt, curved = 0.25, 0.15
	)
	return Recipe{
		Name: "demo", Samples: 1000,
		Summary: "a curved sheet in R³ between two others, two classes that no plane separates",
		generate: func(g *generator) (*Set, error) {
			return g.dense(3, twoClasses(), func(i int, x []float64) float64 {
				height := sheetNoise * g.NormFloat64()
				if i%2 == 1 {
					side := float64(i%4 - 2)
					height = side*flankHeight + flankNoise*g.NormFloat64()
				}
				x[0], x[2] = halfWidth*(2*g.Float64()-1), halfWidth*(2*g.Float64()-1)
				x[1] = height + tilt*x[2] + curved*(x[0]*x[0]-halfWidth*halfWidth/3)
				return float64(i % 2)
			})
		},
	}
}
