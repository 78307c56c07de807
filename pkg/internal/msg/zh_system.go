package msg

// zhSystem translates punctuation and the operating system's errors.
func zhSystem() []translation {
	return []translation{
		{", ", "、"},
		{"no such file or directory", "没有该文件或目录"},
		{"permission denied", "权限不足"},
		{"operation not permitted", "不允许该操作"},
		{"file exists", "文件已存在"},
		{"is a directory", "是一个目录"},
		{"not a directory", "不是目录"},
		{"no space left on device", "设备上没有剩余空间"},
		{"read-only file system", "文件系统为只读"},
		{"too many levels of symbolic links", "符号链接的层数过多"},
		{"file name too long", "文件名过长"},
	}
}
