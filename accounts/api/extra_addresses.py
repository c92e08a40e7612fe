"""The other addresses from which a user may reply to mail."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import addresses
from accounts.api.authentication import signed_in
from accounts.api.inputs import NewAddress
from accounts.api.outputs import AddressJson, address_json
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, newest_first_response, page_of


class AddressesView(PrivateView):
    @extend_schema("list_addresses", parameters=[PageQuery], responses=page_of(AddressJson, "AddressPage"))
    def get(self, request: Request) -> Response:
        """List your other addresses."""
        return newest_first_response(request, signed_in(request).extra_addresses.all(), address_json)

    @extend_schema("add_address", request=NewAddress, responses={201: schema_of(AddressJson)})
    def post(self, request: Request) -> Response:
        """Add an address that you may reply from. It is sent a mail, and counts once that is answered with `yes`."""
        extra = addresses.add_address(user=signed_in(request), address=NewAddress.read(request.data)["email"])
        return Response(address_json(extra), status=201)


class AddressView(PrivateView):
    @extend_schema("remove_address", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Take no more replies from it."""
        addresses.remove_address(user=signed_in(request), address_id=id)
        return Response(status=204)
