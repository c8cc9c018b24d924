package labs

import (
	"errors"
	"fmt"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/network"
	"sgdtui/solvers/problems"
)

// bind sets the lab's objectives.
func (lab *Lab) bind(p config.Problem) error {
	if p.IsOwn() {
		return lab.bindFile(p)
	}
	return config.Wrong(lab.bindModel(p))
}

// bindFile makes the problem file the lab's objective, on its rows if it has any.
func (lab *Lab) bindFile(p config.Problem) error {
	file, err := p.Compile()
	if err != nil {
		return err
	}
	setup := problems.Setup{Options: p.Options, Data: lab.split.Train, L2: *p.L2, Start: p.Start}
	if p.IsFunction() {
		setup.Noise, setup.DataSeed, setup.Samples = file.Noise, uint64(p.DataSeed), p.Samples
	}
	if p.Noise != nil {
		setup.Noise = *p.Noise
	}
	train, err := file.New(setup)
	if err != nil {
		return err
	}
	lab.Train, lab.noise = train, setup.Noise
	if lab.split.Val.Rows() > 0 {
		lab.Val = train.On(lab.split.Val)
	}
	if lab.split.Test.Rows() > 0 {
		lab.test = train.On(lab.split.Test)
	}
	return nil
}

// bindModel makes the network on the lab's rows its objective.
func (lab *Lab) bindModel(p config.Problem) error {
	model, err := p.Network()
	if err != nil {
		return err
	}
	model.L2, model.PenalizeBias = *p.L2, *p.PenalizeBias
	model.Image = lab.split.Encoding.Image
	train, err := network.New(model, lab.split.Train)
	if errors.Is(err, network.ErrNoImage) {
		return fmt.Errorf("%w: give it with --image, as in 28x28 or 32x32x3; a row of %s has %s",
			err, lab.Report.Name, format.Counted(lab.split.Train.Features, "feature"))
	}
	if err != nil {
		return err
	}
	lab.Train = train
	if rows := lab.split.Val; rows.Rows() > 0 {
		lab.Val, err = train.On(rows), train.LossForm().CheckTargets(rows)
	}
	if rows := lab.split.Test; rows.Rows() > 0 && err == nil {
		lab.test, err = train.On(rows), train.LossForm().CheckTargets(rows)
	}
	return err
}
