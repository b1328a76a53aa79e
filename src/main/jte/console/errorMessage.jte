@param String message
@param String field
@param String version
<p class="request-error" data-field="${field}" data-version="${version}">${message}</p>
