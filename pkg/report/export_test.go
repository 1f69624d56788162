package report

var ComputeStatistics = computeStatistics
