@import dev.merlon.console.settings.RepositoryChoices
@param RepositoryChoices repositories
@param String hint
@param String stored = null
<div class="field">
  <label for="repositoryId">Repository</label>
  <input id="repositoryId" name="repositoryId" list="repository-names" autocomplete="off" aria-describedby="repositoryId-hint"
         value="${stored == null ? null : repositories.nameOf(stored)}">
  <datalist id="repository-names">@for(String name : repositories.suggestions())<option value="${name}"></option>@endfor</datalist>
  <p id="repositoryId-hint" class="field-hint">${hint}</p>
</div>
