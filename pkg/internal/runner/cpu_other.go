//go:build !darwin

package runner

import "os"

// cpuModel is "" where the system does not say.
func cpuModel() string {
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	return modelIn(string(cpuinfo))
}
