// Package network is a feed-forward neural network with backpropagation written by hand. It has fully
// connected layers, convolutions and max pooling. A linear model is the network with no hidden layer.
//
// # Training
//
// Describe the layers and the loss in a [Model], and bind it to a [data.Set] with [New]. The [Problem]
// that results is what package [sgdtui/solvers] minimises, from [Problem.InitialWeights].
//
// # Using the weights
//
// The weights are one flat []float64, which the caller holds. [Model.Predict] applies them to new rows, and
// [Problem.Score] totals the loss and the right answers. [Problem.Layers] says where each weight lies, and
// [Problem.Trace] follows one row forward and back.
//
// # Analysis
//
// Training needs none of the rest. [LossForm] and [OutputLoss] describe a loss and its derivatives.
// [Problem.Gram], [Problem.Spectrum] and [LinearPass] give the matrices that a linear model's theory needs.
package network
