@import dev.merlon.catalog.Repository
@import dev.merlon.console.Link
@import dev.merlon.console.PageContext
@import dev.merlon.identity.Permission
@param PageContext page
@param Repository repository = null
!{Link base = repository == null ? Link.to("") : Link.to("").with("repository", repository.name()).with("repositoryIds", repository.id());}
@if(page.may(Permission.APPROVE))
  @template.console.component.drawerButton(url = base.at("/app/packages/vex").url(), label = "Upload VEX")
@endif
@template.console.component.drawerButton(url = base.at("/app/packages/export").url(), label = "Download SBOM or VEX")
