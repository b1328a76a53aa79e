-- The findings of each campaign, for the filter "campaign".
create view campaign_member_view with (security_invoker) as
select campaign_id, finding_id
from campaign_member;
