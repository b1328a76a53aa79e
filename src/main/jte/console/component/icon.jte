@param dev.merlon.console.PageContext page
@param String name
<svg class="icon" aria-hidden="true"><use href="${page.asset("icons.svg")}#${name}"></use></svg>
