; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s

define amdgpu_kernel void @pair(ptr addrspace(1) %out, ptr addrspace(3) %tile) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr float, ptr addrspace(3) %tile, i32 %id
  %second = getelementptr float, ptr addrspace(3) %first, i32 8
  %a = load float, ptr addrspace(3) %first
  %b = load float, ptr addrspace(3) %second, align 4
  %half = fmul float %a, 0.5
  %sum = fadd float %half, %b
  store float %sum, ptr addrspace(1) %out
  ret void
}
