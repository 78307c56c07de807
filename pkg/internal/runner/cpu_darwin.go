package runner

import "syscall"

// cpuModel is "" where the system does not say.
func cpuModel() string {
	model, _ := syscall.Sysctl("machdep.cpu.brand_string")
	return model
}
